interface Layer {
  weights: number[][];
  bias: number[];
}

/**
 * A brain file as the flat list that the programs read, which were compiled for `sizes`.
 * A hidden layer may be narrower: neurons whose weights are all zero change nothing.
 */
export function parseBrain(text: string, sizes: number[]): Float32Array {
  const layers: Layer[] = JSON.parse(text).layers;
  const found = [layers?.[0]?.weights?.[0]?.length, ...(layers ?? []).map((l) => l.bias?.length)];
  const sound = layers?.every(({ weights, bias }, depth) => {
    if (!weights || weights.length !== found[depth + 1]) return false;
    const numeric = [...weights.flat(), ...bias].every(Number.isFinite);
    return numeric && weights.every((row) => row.length === found[depth]);
  });
  if (!sound || !layers.length) throw new Error("It is not a brain file.");
  const hidden = (place: number) => place > 0 && place < sizes.length - 1;
  const fits = found.every((size, place) =>
    hidden(place) ? size <= sizes[place] : size === sizes[place],
  );
  if (found.length !== sizes.length || !fits) {
    throw new Error(`This figure runs a ${sizes.join("-")} brain, but that is ${found.join("-")}.`);
  }
  const flat = new Float32Array(weightCount(sizes));
  layers.forEach(({ weights, bias }, depth) => {
    const [start, stride] = [weightCount(sizes.slice(0, depth + 1)), sizes[depth] + 1];
    weights.forEach((row, neuron) => {
      flat.set(row, start + neuron * stride);
      flat[start + (neuron + 1) * stride - 1] = bias[neuron];
    });
  });
  return flat;
}

export function weightCount(sizes: number[]): number {
  return sizes.slice(1).reduce((total, outputs, layer) => total + outputs * (sizes[layer] + 1), 0);
}
