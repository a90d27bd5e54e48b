import { create } from 'zustand';
import { Button } from './button';
import { Dialog, DialogActions } from './dialog';

interface Confirmation {
  title: string;
  description: string;
  /** The confirming button's label. */
  action: string;
  danger?: boolean;
}

const useAsked = create<{ asked?: Confirmation & { resolve: (confirmed: boolean) => void } }>(() => ({}));

export function confirm(confirmation: Confirmation): Promise<boolean> {
  useAsked.getState().asked?.resolve(false);
  return new Promise((resolve) => useAsked.setState({ asked: { ...confirmation, resolve } }));
}

export function ConfirmDialog() {
  const { asked } = useAsked();
  if (!asked) return null;
  const answer = (confirmed: boolean) => {
    useAsked.setState({ asked: undefined });
    asked.resolve(confirmed);
  };
  return (
    <Dialog open onOpenChange={() => answer(false)} title={asked.title} description={asked.description}>
      <DialogActions>
        <Button onClick={() => answer(false)}>Go back</Button>
        <Button variant={asked.danger ? 'danger' : 'primary'} onClick={() => answer(true)}>
          {asked.action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
