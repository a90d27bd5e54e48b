import type { ReactNode } from 'react';

/** A part of a long form. Its heading goes beside its fields where the `@container` around it is wide enough. */
export function FormSection({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="grid @2xl:grid-cols-[12rem_minmax(0,1fr)] grid-cols-1 gap-x-8 gap-y-3 py-6">
      <header>
        <h2 className="font-semibold">{title}</h2>
        <p className="mt-0.5 text-muted text-xs leading-5">{about}</p>
      </header>
      <div className="grid grid-cols-1 content-start gap-4">{children}</div>
    </section>
  );
}
