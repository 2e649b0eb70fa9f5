import { call, type FailureCode, hasCode } from "./client";

// A job goes on whether or not a question about it gets through. Behind a load balancer, only one node knows it.
const passingFailures: FailureCode[] = ["NETWORK", "UNAVAILABLE", "NOT_FOUND"];
const mostMissedPolls = 40;

/** Asks about work that the server answered with 202, until it is done or has failed. */
export async function followJob<Job extends { state: string }>(
  url: string,
  onProgress: (job: Job) => void,
  signal?: AbortSignal,
): Promise<Job> {
  let missed = 0;
  for (let wait = 50; ; wait = Math.min(wait * 2, 1000)) {
    await new Promise((resume) => setTimeout(resume, wait));
    signal?.throwIfAborted();
    const job = await call<Job>(url, { signal }).catch((failure) => {
      if (!passingFailures.some((code) => hasCode(failure, code)) || ++missed > mostMissedPolls) throw failure;
    });
    if (!job) continue;
    missed = 0;
    if (job.state !== "running") return job;
    onProgress(job);
  }
}
