/** A condition that a column has one of these ids. Connections keep each text of a statement, so it has few lengths. */
export function oneOf(column: string, ids: string[]): { sql: string; params: string[] } {
  const params = Array.from({ length: 2 ** Math.ceil(Math.log2(ids.length)) }, (_, index) => ids[index] ?? '');
  return { sql: `"${column}" IN (${params.map(() => '?').join(', ')})`, params };
}
