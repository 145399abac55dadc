/** The values of the "format" and "version" fields, with which every .rig.json begins. */
export const FORMAT = "rigstream";
export const VERSION = 1;
