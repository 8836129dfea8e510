export const ROLES = {
  viewer: { label: "Viewer", can: "Sees everything and changes nothing." },
  owner: { label: "Owner", can: "Sees and changes their own sources, and nothing else." },
  admin: { label: "Admin", can: "Changes the catalog, rules, keys and operators." },
};

export type Role = keyof typeof ROLES;
