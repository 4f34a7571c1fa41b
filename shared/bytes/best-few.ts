/** Keeps the few items of the highest worth, the best first. Of equals, the earlier stays ahead. */
export class BestFew {
  size = 0;
  readonly items: Int32Array;
  readonly worths: Float64Array;

  constructor(most: number) {
    this.items = new Int32Array(most);
    this.worths = new Float64Array(most);
  }

  add(item: number, worth: number): void {
    const { items, worths } = this;
    let rank = this.size;
    if (rank < items.length) this.size++;
    else if (worth <= worths[--rank]) return;
    for (; rank > 0 && worths[rank - 1] < worth; rank--) {
      worths[rank] = worths[rank - 1];
      items[rank] = items[rank - 1];
    }
    worths[rank] = worth;
    items[rank] = item;
  }
}
