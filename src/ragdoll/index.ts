export { createRagdoll, type DropOptions, type Ragdoll, type RagdollOptions, type RagdollState } from "./ragdoll.js";
