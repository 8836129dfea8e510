import { noSuchRoute } from "@/lib/api/check-route";
import { errorReply } from "@/lib/api/error-reply";
import { toResponse } from "@/lib/api/outgoing";

function unknownRoute(): Response {
  return toResponse(errorReply(noSuchRoute()));
}

export {
  unknownRoute as DELETE,
  unknownRoute as GET,
  unknownRoute as PATCH,
  unknownRoute as POST,
  unknownRoute as PUT,
};
