package org.shardscope.app.connections.view;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ChoiceBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.control.TextFormatter;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.profile.MysqlUrl;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.FormGrid;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.net.Tls;

/** The settings of a Vitess cluster, with vtgate and vtctld side by side, or of a plain server. */
final class RemoteForm extends TabPane {
    /** One service's fields. Their ids start with its own. */
    private record Column(String id, String title, ServiceFields fields, String addressHint, String userHint) {}

    private final RemoteDraft draft;
    private final Dialogs dialogs;
    private final List<Column> columns;

    RemoteForm(RemoteDraft draft, Dialogs dialogs, AppData data, Tasks tasks) {
        this.draft = draft;
        this.dialogs = dialogs;
        Column sql = new Column("sql", "vtgate", draft.sql, "host:port, or a mysql:// URL", "");
        columns = draft.vitess
                ? List.of(
                        sql,
                        new Column(
                                "vtctld",
                                "vtctld",
                                draft.vtctld,
                                "gRPC host:port (optional)",
                                "Only for static credentials"))
                : List.of(sql);
        setTabClosingPolicy(TabClosingPolicy.UNAVAILABLE);
        if (draft.kubernetes.isPresent()) {
            KubernetesFields fields = draft.kubernetes.get();
            add("General", kubernetes(fields, new KubernetesBrowser(draft, fields, data, tasks)));
            add("TLS", tls());
            add(
                    "vtctld",
                    callerId(new FormGrid(1)
                            .row(
                                    "User",
                                    FormGrid.text(
                                            "vtctld-user",
                                            draft.vtctld.user,
                                            columns.getLast().userHint()))
                            .row("Password", password(columns.getLast()))));
        } else {
            add("General", general());
            add("TLS", tls());
            add("Tunnel", tunnel());
            if (draft.vitess) {
                add("Tablet addresses", tablets());
            }
        }
        if (draft.vitess) {
            add("Prometheus", prometheus());
        }
    }

    private void add(String title, Node form) {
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

    private FormGrid named(FormGrid form) {
        return form.row("Name", FormGrid.text("profile-name", draft.name, "Such as Orders EU"))
                .wide(
                        "",
                        FormGrid.check(
                                "production",
                                "Production: shown in red, and read-only until unlocked",
                                draft.production));
    }

    private FormGrid general() {
        FormGrid form = headed(named(new FormGrid(columns.size())))
                .row("Address", each(this::address))
                .row(
                        "User",
                        each(column -> FormGrid.text(column.id() + "-user", column.fields().user, column.userHint())))
                .row("Password", each(RemoteForm::password));
        if (draft.vitess) {
            callerId(form.row(
                    "HTTP addresses", FormGrid.text("gateway-http", draft.gatewayHttp, "Of each vtgate (optional)")));
        }
        return keychain(form).wide("", remark("url-remark", draft.urlRemark));
    }

    private FormGrid callerId(FormGrid form) {
        return form.wide("Caller id", FormGrid.text("caller-id", draft.callerId, "For strict table ACLs (optional)"));
    }

    private FormGrid keychain(FormGrid form) {
        return form.wide("", FormGrid.check("keychain", "Keep passwords in the system keychain", draft.keychain));
    }

    private static Label remark(String id, StringProperty text) {
        Label remark = Widgets.wrapped("", "hint");
        remark.setId(id);
        remark.textProperty().bind(text);
        remark.managedProperty().bind(text.isNotEmpty());
        return remark;
    }

    /** A pasted URL never enters the field, where its password would show. */
    private Node address(Column column) {
        TextField field = FormGrid.text(column.id() + "-address", column.fields().address, column.addressHint());
        if (column.fields() == draft.sql) {
            field.setTextFormatter(new TextFormatter<>(change -> {
                if (MysqlUrl.isOne(change.getText())) {
                    change.setText(draft.takeUrl(change.getText()));
                    change.setRange(0, change.getControlText().length());
                    change.selectRange(
                            change.getText().length(), change.getText().length());
                }
                return change;
            }));
        }
        return field;
    }

    private FormGrid kubernetes(KubernetesFields fields, KubernetesBrowser browser) {
        ComboBox<String> context = new ComboBox<>(fields.contexts);
        context.setId("kube-context");
        context.setPromptText("Choose one");
        context.setMaxWidth(Double.MAX_VALUE);
        context.valueProperty().set(Strings.emptyToNull(fields.context.get()));
        context.valueProperty()
                .subscribe((_, chosen) -> Optional.ofNullable(chosen).ifPresent(fields.context::set));
        Label status = remark("kube-status", fields.status);
        fields.failed.subscribe(failed -> status.getStyleClass().setAll("label", failed ? "danger" : "hint"));
        return keychain(named(new FormGrid(1))
                .row("Kubeconfig", file("kubeconfig", fields.kubeconfig, "Empty for KUBECONFIG or ~/.kube/config"))
                .row(
                        "Context",
                        FormGrid.beside(
                                context, Widgets.iconButton("Look for clusters", Feather.REFRESH_CW, browser::look)))
                .row("VitessCluster", suggesting("kube-cluster", fields.clusters, fields.cluster, "namespace/name"))
                .wide("", status)
                .row("User", suggesting("sql-user", fields.users, draft.sql.user, "Empty for the Secret's only user"))
                .wide(
                        "",
                        FormGrid.check(
                                "secret-login",
                                "Read its password from the cluster's Secret, and keep it nowhere",
                                fields.secretLogin))
                .row("Password", password(columns.getFirst())));
    }

    private static Node suggesting(String id, ObservableList<String> choices, StringProperty value, String prompt) {
        ComboBox<String> box = new ComboBox<>(choices);
        box.setId(id);
        box.setEditable(true);
        box.setPromptText(prompt);
        box.setMaxWidth(Double.MAX_VALUE);
        box.setValue(value.get());
        box.getEditor().textProperty().bindBidirectional(value);
        return box;
    }

    private FormGrid prometheus() {
        boolean inCluster = draft.kubernetes.isPresent();
        return new FormGrid(1)
                .row(
                        "Address",
                        FormGrid.text(
                                "prometheus-address",
                                draft.prometheusAddress,
                                inCluster
                                        ? "A URL, or a Service such as prometheus.monitoring.svc:9090"
                                        : "host:port or URL (optional)"))
                .row(
                        "User",
                        FormGrid.text(
                                "prometheus-user",
                                draft.prometheusUser,
                                "Empty for a token, or if it asks for no login"))
                .row("Password or token", FormGrid.secret("prometheus-secret", draft.prometheusSecret))
                .row(
                        "Labels",
                        FormGrid.text(
                                "prometheus-labels",
                                draft.prometheusLabels,
                                "Such as namespace=\"orders\", if it scrapes several clusters"))
                .hint("The Monitor fills the time that it did not record, up to 7 days back, from there.");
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
        choice.getItems().setAll(Tls.Mode.values());
        choice.setConverter(Choices.worded(ServiceFields::wording));
        choice.valueProperty().bindBidirectional(column.fields().mode);
        choice.setMaxWidth(Double.MAX_VALUE);
        return choice;
    }

    private Node tunnel() {
        ChoiceBox<RemoteDraft.Way> way = new ChoiceBox<>(FXCollections.observableArrayList(RemoteDraft.Way.values()));
        way.setId("tunnel");
        way.setConverter(Choices.worded(each -> switch (each) {
            case DIRECT -> "Directly";
            case SSH -> "Through an SSH server";
            case COMMAND -> "Through a command of my own";
        }));
        way.valueProperty().bindBidirectional(draft.way);
        way.setMaxWidth(Double.MAX_VALUE);
        StackPane page = new StackPane();
        draft.way.subscribe(chosen -> {
            boolean focused = way.isFocused();
            FormGrid form = new FormGrid(1).row("Reach addresses", way);
            page.getChildren()
                    .setAll(
                            switch (chosen) {
                                case DIRECT -> form;
                                case SSH -> ssh(form);
                                case COMMAND ->
                                    form.row(
                                                    "Command",
                                                    FormGrid.text(
                                                            "tunnel-command",
                                                            draft.command,
                                                            "Such as ssh -W %h:%p bastion"))
                                            .hint(
                                                    "It runs for each connection, with %h as the host and %p as the port, and carries the bytes on its input and output, as a ProxyCommand does. It has no terminal, so log in beforehand.");
                            });
            if (focused) {
                way.requestFocus();
            }
        });
        return page;
    }

    private FormGrid ssh(FormGrid form) {
        return form.row("SSH server", FormGrid.text("ssh-address", draft.sshAddress, "An alias, a host or host:port"))
                .wide(
                        "",
                        FormGrid.check(
                                "ssh-config", "Use ~/.ssh/config, the usual keys and the agent", draft.sshConfig))
                .row("User", FormGrid.text("ssh-user", draft.sshUser, "Empty for the one that ssh would use"))
                .row("Key file", file("ssh-key", draft.sshKey, "Optional; no other key is then tried"))
                .row("Password", FormGrid.secret("ssh-secret", draft.sshSecret))
                .row(
                        "Jump hosts",
                        FormGrid.text("ssh-jumps", draft.sshJumps, "user@first, user@second, as for ssh -J (optional)"))
                .hint(
                        "With a key file, the password is its passphrase. A server's own key must be in known_hosts, or you are asked once.");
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
