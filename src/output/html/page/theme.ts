import { button, element } from './dom.js';

const root = document.documentElement;
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** A canvas cannot use the style sheet's variables, so an element resolves them. */
export function colour(name: string): string {
  const probe = root.appendChild(element('i', ''));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** `repaint` is called whenever colours or widths may have changed. */
export function themeSwitch(repaint: () => void): HTMLElement {
  const printing = (on: boolean) => () => {
    root.classList.toggle('printing', on);
    repaint();
  };
  addEventListener('beforeprint', printing(true));
  addEventListener('afterprint', printing(false));
  addEventListener('resize', repaint);
  prefersDark.addEventListener('change', repaint);
  const toggle = (): void => {
    const dark = root.dataset.theme ? root.dataset.theme === 'dark' : prefersDark.matches;
    root.dataset.theme = dark ? 'light' : 'dark';
    repaint();
  };
  return button('control', toggle, 'Light / dark');
}
