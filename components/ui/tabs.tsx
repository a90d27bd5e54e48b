import clsx from 'clsx';
import { Tabs as Radix, ToggleGroup } from 'radix-ui';

export const Tabs = Radix.Root;
export const TabPanel = Radix.Content;

export function TabList({ className, ...props }: Radix.TabsListProps) {
  return <Radix.List {...props} className={clsx('flex shrink-0 gap-4 border-b', className)} />;
}

export function Tab(props: Radix.TabsTriggerProps) {
  return (
    <Radix.Trigger
      {...props}
      className="-mb-px flex h-9 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
    />
  );
}

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: string }[];
}

/** A small choice of one among a few, all in view. */
export function Segmented<Value extends string>({ label, value, onChange, options }: SegmentedProps<Value>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      className="inline-flex shrink-0 rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          onClick={() => onChange(option.value)}
          className="h-6 rounded px-2 font-medium text-muted text-xs hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-card"
        >
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
