const LONGEST = 64;

/** The name in the characters that every provider accepts. */
export function safeName(name: string): string {
  return (
    name
      .replace(/[\s.]/g, '_')
      .replace(/[^\w-]/g, '')
      .slice(0, LONGEST) || 'tool'
  );
}

export const toolNameOf = (workflowName: string) => safeName(workflowName.toLowerCase().replaceAll('.', ''));

export function uniqueName(name: string, taken: Set<string>): string {
  let unique = name;
  for (let count = 2; taken.has(unique); count++) unique = `${name.slice(0, LONGEST - `_${count}`.length)}_${count}`;
  taken.add(unique);
  return unique;
}
