export const KINDS = {
  service: { label: "Service", can: "Starts runs for its tenants’ users and reads their traces." },
  personal: { label: "Personal", can: "Stands for one user at the MCP endpoint." },
  admin: { label: "Admin", can: "Does everything, like an admin operator, unless it is limited." },
};

export type Kind = keyof typeof KINDS;
