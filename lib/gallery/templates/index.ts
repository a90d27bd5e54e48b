import { draw } from '../draw';
import { invoiceIntake } from './invoice-intake';
import { leadEnrichment } from './lead-enrichment';
import { mailboxTriage } from './mailbox-triage';
import { researchReport } from './research-report';
import { supportAgent } from './support-agent';
import type { Setting, Template } from './template';

export const TEMPLATES = [supportAgent, mailboxTriage, invoiceIntake, leadEnrichment, researchReport];

export function drawTemplate({ workflow, tool, next }: Template, setting: Setting<string>) {
  const note = ['What to do next', ...next.map((step, at) => `${at + 1}. ${step}`)];
  return { main: draw({ ...workflow(setting), note }), tool: tool && draw(tool(setting)) };
}
