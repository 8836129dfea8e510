export { refuseGuessedRegistration as POST } from "@/lib/mcp/protected-resource";
