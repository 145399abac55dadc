import { RigError } from "../description/errors.js";

const CAUSES: Record<string, string | undefined> = {
  ENOENT: "no such file or folder",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
};

export function fileError(verb: "read" | "write", file: string, error: unknown): RigError {
  if (error instanceof RigError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  return new RigError(`cannot ${verb} it: ${CAUSES[code ?? ""] ?? message}`, { file });
}
