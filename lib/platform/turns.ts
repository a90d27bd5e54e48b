import { performance } from 'node:perf_hooks';
import type { Stepwise } from '@/lib/stepwise';

const TURN_MS = 5;
/** A request meets several turns of each busy neighbour. Short turns cost more, so they are only for company. */
const SHARED_TURN_MS = 2;
/** Most of what a short run costs lies outside its steps, so runs are counted as well. */
const STARTS_A_MS = 8;
/** For this long after two workspaces have met on the thread, more of the same is expected. */
const COMPANY_MS = 60_000;
/** Between full turns the thread is left idle for this share of their time, unless that takes too long to come about. */
const REST_SHARE = 0.1;
const LONGEST_REST_MS = 20;

type Line = (() => void)[];

interface Share {
  usedMs: number;
  waiting: Line;
  /** It and `waiting` go first in alternate rounds, so that neither can starve the other. */
  express: Line;
  starts: number;
  starting: Line;
}

/** Gets its deadline on the `performance` clock. */
type Work = (deadline: number) => void;

interface Job {
  workspaceId: string;
  signal?: AbortSignal;
  /** It does not stand behind the workspace's steps, since a lease or a caller is waiting for it. */
  express?: boolean;
}

/** Shares the thread: in each round, every workspace gets a few milliseconds for its work, and a few new runs. */
export class Turns {
  private readonly shares = new Map<string, Share>();
  private lastSeen: string | undefined;
  private companyUntil = 0;
  private round = 0;
  private turnMs = TURN_MS;

  /** Calls `work` now or in a later round. */
  take(workspaceId: string, work: Work, line: 'waiting' | 'express' = 'waiting'): void {
    const share = this.shareOf(workspaceId);
    if (share.usedMs < this.turnMs) this.spend(share, work);
    else share[line].push(() => this.spend(share, work));
  }

  /** Puts `work` at the back of its workspace's line. */
  defer(workspaceId: string, work: Work): void {
    const share = this.shareOf(workspaceId);
    share.waiting.push(() => this.spend(share, work));
  }

  /** What a new run must wait for, if anything. A workspace that has the thread to itself never waits. */
  admit(workspaceId: string): Promise<void> | undefined {
    const share = this.shareOf(workspaceId);
    if (share.starts++ < STARTS_A_MS * this.turnMs || !(this.hasCompany || share.starting.length > 0)) return undefined;
    return new Promise((resolve) => share.starting.push(resolve));
  }

  /**
   * Gives the result of a job of one step at once. A longer one goes on in its workspace's turns. Once begun it keeps
   * its place, or a workspace's jobs would all be in memory together, and all end in one round.
   */
  finish<Result>(job: Job, steps: Stepwise<Result>): Result | Promise<Result> {
    const first = steps.next();
    if (first.done) return first.value;
    const { workspaceId, signal } = job;
    const line = job.express ? 'express' : 'waiting';
    return new Promise((resolve, reject) => {
      const work: Work = (deadline) => {
        try {
          signal?.throwIfAborted();
          let step = steps.next();
          while (!step.done && performance.now() < deadline) step = steps.next();
          if (step.done) resolve(step.value);
          else {
            const share = this.shareOf(workspaceId);
            share[line].unshift(() => this.spend(share, work));
          }
        } catch (error) {
          reject(error);
        }
      };
      this.take(workspaceId, work, line);
    });
  }

  /** Waits for a turn and counts it as used, for work of about that length which goes on in promises. */
  claim(workspaceId: string): Promise<void> {
    return new Promise((resolve) => {
      const useUp = () => {
        this.shareOf(workspaceId).usedMs = this.turnMs;
        resolve();
      };
      this.take(workspaceId, useUp, 'express');
    });
  }

  /** Has the thread rest between full turns for a while, since someone else is likely to want it. */
  expectCompany(ms: number): void {
    this.companyUntil = Math.max(this.companyUntil, performance.now() + ms);
  }

  private get hasCompany(): boolean {
    return performance.now() < this.companyUntil;
  }

  private spend(share: Share, work: Work): void {
    const began = performance.now();
    work(began + this.turnMs - share.usedMs);
    share.usedMs += performance.now() - began;
  }

  private shareOf(workspaceId: string): Share {
    if (this.lastSeen !== workspaceId && this.lastSeen !== undefined) this.expectCompany(COMPANY_MS);
    this.lastSeen = workspaceId;
    let share = this.shares.get(workspaceId);
    if (!share) {
      if (this.shares.size === 0) setImmediate(this.endRound);
      share = { usedMs: 0, waiting: [], express: [], starts: 0, starting: [] };
      this.shares.set(workspaceId, share);
    }
    return share;
  }

  /**
   * A request needs several rounds of the event loop, and Node accepts only one connection in each. Without a rest,
   * every one of those would wait for a full turn, and for the commit and the answers that follow from it.
   */
  private readonly endRound = (): void => {
    let longestMs = 0;
    for (const { usedMs, starting } of this.shares.values())
      longestMs = Math.max(longestMs, usedMs, starting.length > 0 ? this.turnMs : 0);
    if (longestMs < this.turnMs || !this.hasCompany) this.beginRound();
    else this.rest(performance.nodeTiming.idleTime + longestMs * REST_SHARE, performance.now() + LONGEST_REST_MS);
  };

  private rest(idleTime: number, deadline: number): void {
    if (performance.nodeTiming.idleTime < idleTime && performance.now() < deadline)
      setTimeout(() => this.rest(idleTime, deadline), 1);
    else setImmediate(this.beginRound);
  }

  private readonly beginRound = (): void => {
    this.turnMs = this.hasCompany ? SHARED_TURN_MS : TURN_MS;
    for (const [workspaceId, share] of this.shares) {
      share.usedMs = share.starts = 0;
      if (share.waiting.length + share.express.length + share.starting.length === 0) this.shares.delete(workspaceId);
    }
    if (this.shares.size === 0) return;
    setImmediate(this.endRound);
    const isExpressFirst = this.round++ % 2 === 0;
    for (const share of this.shares.values()) {
      share.starts = share.starting.length;
      for (const start of share.starting.splice(0, STARTS_A_MS * this.turnMs)) start();
      for (const line of isExpressFirst ? [share.express, share.waiting] : [share.waiting, share.express])
        while (share.usedMs < this.turnMs && line.length > 0) line.shift()?.();
    }
  };
}

/** There is one main thread, so there is one of these. */
export const turns = new Turns();
