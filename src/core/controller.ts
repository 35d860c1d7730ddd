import type { Frame } from './frame.js';
import { formatVersion } from './release.js';
import type { Controller } from './report.js';

export const describeController = ({ name, versions: { min, max } }: Frame['controller']): Controller => ({
  name,
  minVersion: min > 0 ? formatVersion(min) : null,
  // The last patch of a series is not known, and stands as 999.
  maxVersion: max < Infinity ? formatVersion(max) : null,
});
