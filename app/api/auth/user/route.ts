export { beginUsersSignIn as GET } from "@/lib/api/user-sign-in";
