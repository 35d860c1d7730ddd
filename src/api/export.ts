import { type Exported, writeDataset } from '../store/dataset.js';

/** Writes a database's relations into a folder of Parquet, which other clusters' exports may share. */
export const exportHistory = (folder: string, { db }: { db: string }): Promise<Exported[]> => writeDataset(db, folder);
