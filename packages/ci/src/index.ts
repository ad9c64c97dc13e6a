export { CiError } from './failure.ts';
export { isOn, resolveEnvironment, type Environment } from './config/environment.ts';
export { loadConfig, parseConfig } from './config/load.ts';
export type { Config } from './config/schema.ts';
export { currentVersion, nextVersion } from './workspace/versions.ts';
export {
  openWorkspace,
  type Manifest,
  type Package,
  type Workspace,
  type WorkspaceOptions,
} from './workspace/workspace.ts';
export { planRun, type Job, type Plan, type Trigger, type Versions } from './matrix/plan.ts';
export { updateLockfile, type LockfileChange } from './lockfile/update.ts';
export { buildArtifacts, bundleRuntime } from './packages/artifacts.ts';
export { refresh, runChecks, type CheckOptions } from './checks/all.ts';
export { jobPage, type JobFacts } from './reports/job-page.ts';
export { parseLog } from './reports/log.ts';
export type { StepResult } from './reports/step-result.ts';
export { formatJUnit, formatText, readResults } from './reports/summary.ts';
export { parseTurboSummary } from './reports/turbo.ts';
export { runPipeline } from './pipeline/run.ts';
export { promote, type PromoteOptions } from './release/promote.ts';
export type { Credentials } from './release/publish.ts';
export { rehearse } from './release/rehearse.ts';
export { stage } from './release/staging.ts';
