/** Each bird's nearest neighbours, from a k-d tree. */
import KDBush from "kdbush";

const MARGIN = 1.2; // birds move little in a tick, so search just past the last furthest neighbour

export class Neighbours {
  private readonly reaches: Float32Array;
  private readonly squares: Float32Array;

  constructor(
    private readonly birds: number,
    private readonly each: number,
  ) {
    this.reaches = new Float32Array(birds).fill(1);
    this.squares = new Float32Array(each);
  }

  /** From rows that begin x, y, into `each` indices for every bird, the nearest first. */
  find(rows: Float32Array, nearest: Uint32Array): void {
    const { birds, each, reaches, squares } = this;
    const columns = rows.length / birds;
    const tree = new KDBush(birds, 16, Float32Array);
    for (let at = 0; at < rows.length; at += columns) tree.add(rows[at], rows[at + 1]);
    tree.finish();
    // In the tree's own order, one search finds the cache warm from the last.
    for (const bird of tree.ids) {
      const [x, y, first] = [rows[bird * columns], rows[bird * columns + 1], bird * each];
      let near = tree.within(x, y, reaches[bird]);
      while (near.length <= each) {
        reaches[bird] *= 1.6;
        near = tree.within(x, y, reaches[bird]);
      }
      squares.fill(Infinity);
      for (const other of near) {
        const square = (rows[other * columns] - x) ** 2 + (rows[other * columns + 1] - y) ** 2;
        if (other === bird || square >= squares[each - 1]) continue;
        let place = each - 1;
        for (; place > 0 && squares[place - 1] > square; place--) {
          squares[place] = squares[place - 1];
          nearest[first + place] = nearest[first + place - 1];
        }
        squares[place] = square;
        nearest[first + place] = other;
      }
      reaches[bird] = MARGIN * Math.sqrt(squares[each - 1]) + 0.01;
    }
  }
}
