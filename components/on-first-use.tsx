import { type ComponentType, type ReactNode, useLayoutEffect } from 'react';
import { create } from 'zustand';
import { Contained } from './contained';
import { Notice } from './ui/states';

export const NOT_LOADED = (
  <div className="p-3">
    <Notice>
      A part of this page could not be loaded. Check your connection, then{' '}
      <button type="button" className="underline" onClick={() => location.reload()}>
        reload
      </button>
      .
    </Notice>
  </div>
);

/**
 * A hook that fetches a component's script once it is wanted. React's own `lazy` would hold the component back until
 * its fallback had shown for 300 ms, however soon the script came.
 */
export function fetchedOnUse<Props>(load: () => Promise<ComponentType<Props>>) {
  const useScript = create<{ Loaded?: ComponentType<Props>; hasFailed?: true }>(() => ({}));
  let _loading: Promise<void> | undefined;
  return (isWanted = true) => {
    useLayoutEffect(() => {
      if (!isWanted) return;
      _loading ??= load().then(
        (Loaded) => useScript.setState({ Loaded }),
        () => useScript.setState({ hasFailed: true }),
      );
    }, [isWanted]);
    return useScript();
  };
}

type StandIn<Props> = ReactNode | ((props: Props) => ReactNode);

/** A component whose script is fetched when it is first shown. If that fails, the page around it goes on working. */
export function onFirstUse<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  loading?: StandIn<NoInfer<Props>>,
  failed: StandIn<NoInfer<Props>> = NOT_LOADED,
) {
  const useScript = fetchedOnUse(load);
  return (props: Props) => {
    const { Loaded, hasFailed } = useScript();
    const shown = (standIn: StandIn<Props>) => (typeof standIn === 'function' ? standIn(props) : standIn);
    if (!Loaded) return shown(hasFailed ? failed : loading);
    return (
      <Contained fallback={shown(failed)}>
        <Loaded {...props} />
      </Contained>
    );
  };
}
