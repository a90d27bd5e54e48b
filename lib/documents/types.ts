export type Format = 'pdf' | 'docx' | 'xlsx' | 'csv' | 'html' | 'text' | 'image';

export type { Holder as Reader } from '@/lib/platform/slots';

/** What is known of a file that came from the web. */
export interface Origin {
  /** Links are resolved against it. */
  url?: string;
  /** The Content-Type header. */
  contentType?: string;
}

export interface Source extends Origin {
  name: string;
  bytes: Uint8Array;
}

/** A PDF's page, a workbook's sheet, or the whole of any other document. Its text is Markdown. */
export interface Part {
  text: string;
  /** From 1. */
  page?: number;
  sheet?: string;
  /** It was read from a picture, so it may hold misread letters. */
  ocr?: true;
}

export interface Link {
  url: string;
  text: string;
}

export interface Contents {
  title?: string;
  parts: Part[];
  /** A web page's, each once: absolute, and without their fragments. */
  links?: Link[];
  /** Pages that show something in which no text was found. */
  pagesWithoutText?: number[];
}

export interface Document extends Contents {
  format: Format;
  /** All the parts. Never empty. */
  text: string;
}

export type Cell = string | number | boolean | null;

/** Only rows that hold something. `number` counts from 1, as a spreadsheet shows it. */
export type Grid = { number: number; cells: Cell[] }[];
