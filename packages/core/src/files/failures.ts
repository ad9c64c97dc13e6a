import { TensorloomError, type StatusCode } from '../errors.ts';

const MEANINGS: Readonly<Record<string, readonly [StatusCode, string] | undefined>> = {
  ENOENT: ['NotFound', 'the path must exist'],
  EEXIST: ['AlreadyExists', 'the path must be new'],
  ENOTEMPTY: ['FailedPrecondition', 'the directory must be empty'],
  EISDIR: ['FailedPrecondition', 'the path must be a file and not a directory'],
  ENOTDIR: ['FailedPrecondition', 'a directory must be where the path names one'],
  EACCES: ['PermissionDenied', 'the process must have permission'],
  EPERM: ['PermissionDenied', 'the process must have permission'],
  EROFS: ['PermissionDenied', 'the disk must be writable'],
  ENOSPC: ['ResourceExhausted', 'the disk must have room'],
  EDQUOT: ['ResourceExhausted', 'the disk must have room'],
  EMFILE: ['ResourceExhausted', 'fewer files must be open'],
  ERR_FS_FILE_TOO_LARGE: ['ResourceExhausted', 'a file that is read whole must be under 2 GiB'],
  EINVAL: ['InvalidArgument', 'the paths must suit the operation'],
  ENAMETOOLONG: ['InvalidArgument', 'the name must be shorter'],
  ERR_INVALID_ARG_VALUE: ['InvalidArgument', 'the path must have no zero byte'],
};

/** The error for a POSIX code, so that every file system refuses in the same words. */
export function fileError(code: string | undefined, path: string, cause?: Error): TensorloomError {
  const [status, rule] = MEANINGS[code ?? ''] ?? ['Unknown', `the system must accept the path (${cause?.message})`];
  return new TensorloomError(status, `${rule}, got '${path}'.`, cause && { cause });
}
