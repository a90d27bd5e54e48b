export type Theme = 'system' | 'light' | 'dark';

const KEY = 'millrace.theme';

/** Runs before the first paint, so that a chosen theme never flashes the other one. */
export const RESTORE_THEME = `try{document.documentElement.dataset.theme=localStorage.getItem('${KEY}')||'system'}catch{}`;

export function currentTheme(): Theme {
  const { theme } = document.documentElement.dataset;
  return theme === 'light' || theme === 'dark' ? theme : 'system';
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(KEY, theme);
}
