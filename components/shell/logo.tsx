export function Wordmark({ markOnly }: { markOnly?: boolean }) {
  return (
    <span className="flex items-center gap-2 font-semibold text-[15px] tracking-tight">
      <img src="/icon.svg" alt="" width={24} height={24} className="shrink-0" />
      <span className={markOnly ? 'sr-only' : undefined}>Millrace</span>
    </span>
  );
}
