interface Layer {
  weights: number[][];
  bias: number[];
}

/** A brain file as the flat list that the programs read. It must have the given layer sizes. */
export function parseBrain(text: string, sizes: number[]): Float32Array {
  const layers: Layer[] = JSON.parse(text).layers ?? [];
  const found = [layers[0]?.weights[0].length, ...layers.map((layer) => layer.bias.length)];
  if (found.join() !== sizes.join()) {
    throw new Error(`This world needs a ${sizes.join("-")} brain, not ${found.join("-")}.`);
  }
  const rows = layers.flatMap(({ weights, bias }) => weights.map((row, i) => [...row, bias[i]]));
  return Float32Array.from(rows.flat());
}

export function weightCount(sizes: number[]): number {
  return sizes.slice(1).reduce((total, outputs, layer) => total + outputs * (sizes[layer] + 1), 0);
}
