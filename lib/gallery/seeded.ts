/** What a seeding did, as the command and the button both say it. */
export function describeSeeding({ added, kept, archived }: Record<'added' | 'kept' | 'archived', number>): string {
  const demos = (count: number) => (count === 1 ? '1 demo' : `${count} demos`);
  return [
    added > 0 ? `Added ${demos(added)}.` : 'Nothing to add.',
    kept > 0 && `Left ${demos(kept)} that the workspace already had untouched.`,
    archived > 0 && `${archived} of them can be restored from Archived.`,
  ]
    .filter(Boolean)
    .join(' ');
}
