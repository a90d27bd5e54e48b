import { createHash } from 'node:crypto';

/** The same seed and topic give the same throws, whatever is thrown for other topics in between. */
export function dice(seed: number, topic: string) {
  let throws = 0;
  const fraction = () => createHash('sha256').update(`${seed} ${topic} ${throws++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    /** A whole number, with both ends included. */
    between: (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1)),
    pick: <Item>(items: readonly Item[]) => items[Math.floor(fraction() * items.length)] as Item,
    shuffled: <Item>(items: Item[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}

export type Dice = ReturnType<typeof dice>;
