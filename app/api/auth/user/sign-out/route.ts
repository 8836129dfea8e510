export { signUserOut as POST } from "@/lib/api/user-sign-in";
