// The page's tests, by subject. They run as one file, so that they share a browser and the reports that they open.
import { beforeAll, describe } from 'vitest';
import { executablePath, launch } from './browser.js';
import { chartTests } from './page/chart.js';
import { layoutTests } from './page/layout.js';
import { listTests } from './page/list.js';
import { sourceTests } from './page/source.js';
import { storyTests } from './page/story.js';
import { viewTests } from './page/view.js';

describe.skipIf(!executablePath)('the page', () => {
  beforeAll(launch);
  describe('its words', storyTests);
  describe('its chart', chartTests);
  describe('its records', sourceTests);
  describe('its list of workloads', listTests);
  describe('its URL', viewTests);
  describe('its layout', layoutTests);
});
