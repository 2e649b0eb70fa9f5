import { apiUrl, patch, post } from "../api/client";
import { useSession } from "../shell/session";
import { NewPasswordField, TextField } from "../ui/fields";
import { Form, type Values } from "../ui/form";
import { Card, Page } from "../ui/page";
import { toast } from "../ui/toast";

export function AccountScreen() {
  const { me, site, reload } = useSession();
  const { email, name } = me.user;
  const rename = async (values: Values) => {
    await patch<"editCaller">(apiUrl("me"), { name: values.name?.trim() || null });
    reload();
    toast("Saved");
  };
  const changePassword = async ({ current_password, password = "" }: Values, form: HTMLFormElement) => {
    await patch<"editCaller">(apiUrl("me"), { current_password, password });
    // The change ended every session, this one too.
    await post<"signIn">(apiUrl("sessions", { workspace: null }), { email: email ?? "", password, cookie: true });
    form.reset();
    toast("Your password is changed, and you are signed out everywhere else.");
  };
  return (
    <Page title="Account" about={email}>
      <div class="cards">
        <Card title="Profile">
          <Form submit="Save" onSubmit={rename}>
            <TextField
              label="Name"
              hint="Other members see it, also in the audit log."
              name="name"
              autocomplete="name"
              defaultValue={name ?? ""}
            />
          </Form>
        </Card>
        {email && (
          <Card title="Password">
            <Form submit="Change the password" onSubmit={changePassword}>
              <TextField
                label="Current password"
                name="current_password"
                type="password"
                autocomplete="current-password"
                required
              />
              <NewPasswordField label="New password" />
            </Form>
          </Card>
        )}
      </div>
      <p class="hint">Linnet {site.version}</p>
    </Page>
  );
}
