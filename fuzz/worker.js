// Checks the files that it is sent, and answers with what went wrong, or null.
import { parentPort } from 'node:worker_threads';
import { faultIn } from './fault.js';

parentPort.on('message', async (files) => parentPort.postMessage(await faultIn(files)));
