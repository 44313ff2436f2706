package org.shardscope.app.connections.view;

import java.util.List;
import java.util.function.Function;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ChoiceBox;
import javafx.scene.control.PasswordField;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextArea;
import javafx.scene.layout.Region;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.FormGrid;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.net.Tls;

/** The settings of a Vitess cluster, with vtgate and vtctld side by side, or of a plain server. */
final class RemoteForm extends TabPane {
    /** One service's fields. Their ids start with its own. */
    private record Column(String id, String title, ServiceFields fields, String addressHint, String userHint) {}

    private final RemoteDraft draft;
    private final Dialogs dialogs;
    private final List<Column> columns;

    RemoteForm(RemoteDraft draft, Dialogs dialogs) {
        this.draft = draft;
        this.dialogs = dialogs;
        Column sql = new Column("sql", "vtgate", draft.sql, "host:port of its MySQL port", "");
        columns = draft.vitess
                ? List.of(
                        sql,
                        new Column(
                                "vtctld",
                                "vtctld",
                                draft.vtctld,
                                "host:port of its gRPC port (optional)",
                                "Only for static credentials"))
                : List.of(sql);
        setTabClosingPolicy(TabClosingPolicy.UNAVAILABLE);
        add("General", general());
        add("TLS", tls());
        add("SSH tunnel", tunnel());
        if (draft.vitess) {
            add("Tablet addresses", tablets());
        }
    }

    private void add(String title, FormGrid form) {
        getTabs().add(new Tab(title, Layouts.scrolling(form)));
    }

    private Node[] each(Function<Column, Node> field) {
        return columns.stream().map(field).toArray(Node[]::new);
    }

    private FormGrid headed(FormGrid form) {
        return draft.vitess
                ? form.row("", each(column -> Widgets.label(column.title(), "strong", "column-title")))
                : form;
    }

    private FormGrid general() {
        FormGrid form = new FormGrid(columns.size())
                .row("Name", FormGrid.text("profile-name", draft.name, "Such as Orders EU"))
                .wide(
                        "",
                        FormGrid.check(
                                "production",
                                "Production: shown in red, and read-only until unlocked",
                                draft.production));
        headed(form)
                .row(
                        "Address",
                        each(column ->
                                FormGrid.text(column.id() + "-address", column.fields().address, column.addressHint())))
                .row(
                        "User",
                        each(column -> FormGrid.text(column.id() + "-user", column.fields().user, column.userHint())))
                .row("Password", each(RemoteForm::password));
        if (draft.vitess) {
            form.row("HTTP address", FormGrid.text("gateway-http", draft.gatewayHttp, "host:port or URL (optional)"))
                    .wide("Caller id", FormGrid.text("caller-id", draft.callerId, "For strict table ACLs (optional)"));
        }
        return form.wide("", FormGrid.check("keychain", "Keep passwords in the system keychain", draft.keychain));
    }

    private static Node password(Column column) {
        ServiceFields fields = column.fields();
        PasswordField password = FormGrid.secret(column.id() + "-password", fields.password);
        password.disableProperty().bind(fields.noPassword);
        CheckBox none = FormGrid.check(column.id() + "-no-password", "None", fields.noPassword);
        none.setMinWidth(Region.USE_PREF_SIZE);
        return FormGrid.beside(password, none);
    }

    private FormGrid tls() {
        return headed(new FormGrid(columns.size()))
                .row("Encryption", each(RemoteForm::mode))
                .row(
                        "Authority",
                        each(column -> whileEncrypted(
                                column,
                                file(
                                        column.id() + "-authorities",
                                        column.fields().authorities,
                                        "PEM file; empty for public ones"))))
                .row(
                        "Server name",
                        each(column -> whileEncrypted(
                                column,
                                FormGrid.text(
                                        column.id() + "-server-name",
                                        column.fields().serverName,
                                        "If the certificate's is not the host"))))
                .row(
                        "Client certificate",
                        each(column -> whileEncrypted(
                                column,
                                file(
                                        column.id() + "-certificate",
                                        column.fields().certificate,
                                        "PEM file (optional)"))))
                .row(
                        "Client key",
                        each(column -> whileEncrypted(
                                column,
                                file(column.id() + "-key", column.fields().key, "PEM file, unless in the one above"))))
                .hint("Without verification, anyone on the way can pose as the server and read the password.");
    }

    private static Node whileEncrypted(Column column, Node field) {
        field.disableProperty().bind(column.fields().mode.isEqualTo(Tls.Mode.OFF));
        return field;
    }

    private Node file(String id, StringProperty value, String prompt) {
        return FormGrid.path(id, value, prompt, () -> dialogs.openFile("Choose a file"));
    }

    private static Node mode(Column column) {
        ChoiceBox<Tls.Mode> choice = new ChoiceBox<>();
        choice.setId(column.id() + "-tls");
        choice.getItems().setAll(Tls.Mode.VERIFIED, Tls.Mode.UNVERIFIED, Tls.Mode.OFF);
        choice.setConverter(Choices.worded(mode -> switch (mode) {
            case VERIFIED -> "TLS, verifying the server";
            case UNVERIFIED -> "TLS, without verifying";
            case IF_OFFERED -> "TLS if offered";
            case OFF -> "None";
        }));
        choice.valueProperty().bindBidirectional(column.fields().mode);
        choice.setMaxWidth(Double.MAX_VALUE);
        return choice;
    }

    private FormGrid tunnel() {
        return new FormGrid(1)
                .row("", FormGrid.check("tunnel", "Reach every address through an SSH server", draft.tunnel))
                .row("SSH server", whileTunnelled(FormGrid.text("ssh-address", draft.sshAddress, "host or host:port")))
                .row("User", whileTunnelled(FormGrid.text("ssh-user", draft.sshUser, "")))
                .row(
                        "Key file",
                        whileTunnelled(
                                file("ssh-key", draft.sshKey, "Such as ~/.ssh/id_ed25519; empty for a password")))
                .row("Password", whileTunnelled(FormGrid.secret("ssh-secret", draft.sshSecret)))
                .hint(
                        "With a key file, the password is its passphrase. The server's own key must be in ~/.ssh/known_hosts, or you are asked once.");
    }

    private Node whileTunnelled(Node field) {
        field.disableProperty().bind(draft.tunnel.not());
        return field;
    }

    private FormGrid tablets() {
        TextArea rules = FormGrid.bound(
                new TextArea(), "tablet-rules", draft.tabletRules, "zone1-0000000100 -> localhost:16100");
        rules.getStyleClass().add("mono");
        rules.setPrefRowCount(7);
        return new FormGrid(1)
                .row("Rewriting rules", rules)
                .hint(
                        "For tablets whose own addresses cannot be reached from here, such as those behind kubectl port-forward. "
                                + "Write FROM -> TO on each line. FROM is an alias, a host or host:port, and * stands for any text. "
                                + "TO is a host or host:port. The first rule that matches applies.");
    }
}
