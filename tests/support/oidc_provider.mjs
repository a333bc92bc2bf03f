// panva's oidc-provider, with a sign-in form that believes any subject in accounts.json.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const [library, port, callback] = process.argv.slice(2);
const { default: Provider } = await import(library);
const provider = new Provider(`http://localhost:${port}`, {
  clients: [{
    client_id: "ringi",
    client_secret: "the-client-secret",
    redirect_uris: [callback],
    token_endpoint_auth_method: "client_secret_post",
  }],
  claims: { profile: ["preferred_username"], email: ["email", "email_verified"], roles: ["roles"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  renderError: (context, out) => { context.body = out; },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, ...JSON.parse(readFileSync("accounts.json"))[sub] }),
  }),
});
const protocol = provider.callback();

createServer(async (request, response) => {
  const url = new URL(request.url, provider.issuer);
  if (!url.pathname.startsWith("/interaction/")) return protocol(request, response);
  const accountId = url.searchParams.get("subject");
  if (accountId === null) {
    response.setHeader("Content-Type", "text/html");
    return response.end("<form><label>Subject <input name=subject></label></form>");
  }
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}).listen(port, "127.0.0.1");
