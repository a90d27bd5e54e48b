import { fileURLToPath } from 'node:url';
import Tesseract from 'tesseract.js';

/** Out of 100. What is found in photographs and drawings scores lower. */
const LEAST_CONFIDENCE = 40;

let engine: Promise<Tesseract.Worker> | undefined;

async function start(): Promise<Tesseract.Worker> {
  const langPath = fileURLToPath(new URL('4.0.0_best_int', import.meta.resolve('@tesseract.js-data/eng')));
  // Without a handler, a picture that cannot be decoded is also thrown where nothing can catch it.
  const options = { langPath, cacheMethod: 'none', errorHandler: () => {} };
  const worker = await Tesseract.createWorker('eng', Tesseract.OEM.LSTM_ONLY, options);
  await worker.setParameters({ tessedit_pageseg_mode: Tesseract.PSM.AUTO });
  return worker;
}

/** The text in a picture, or nothing. */
export async function recognise(picture: Uint8Array): Promise<string> {
  engine ??= start();
  const { data } = await (await engine).recognize(Buffer.from(picture));
  return data.confidence < LEAST_CONFIDENCE ? '' : data.text.replace(/\n\s*\n/g, '\n\n').trim();
}
