import { noSuchRoute } from "@/lib/api/check-route";
import { errorResponse } from "@/lib/api/error-reply";

function unknownRoute(): Response {
  return errorResponse(noSuchRoute());
}

export {
  unknownRoute as DELETE,
  unknownRoute as GET,
  unknownRoute as PATCH,
  unknownRoute as POST,
  unknownRoute as PUT,
};
