package org.shardscope.app.connections.view;

import java.util.List;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.profile.KubernetesSettings;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.kubernetes.GatewayLogins;
import org.shardscope.client.kubernetes.KubeApi;
import org.shardscope.client.kubernetes.OperatorCluster;
import org.shardscope.client.net.ConnectFailure;

/** Fills a form's choices: the contexts from the files, and only once one is chosen, its clusters and their users. */
final class KubernetesBrowser {
    private final RemoteDraft draft;
    private final KubernetesFields fields;
    private final AppData data;
    private final BackgroundTask reading;
    private final BackgroundTask asking;

    private record Found(List<String> clusters, String chosen, List<String> users, String remark) {}

    KubernetesBrowser(RemoteDraft draft, KubernetesFields fields, AppData data, Tasks tasks) {
        this.draft = draft;
        this.fields = fields;
        this.data = data;
        reading = tasks.newTask();
        asking = tasks.newTask();
        fields.kubeconfig.subscribe(_ -> readContexts());
        fields.context.subscribe(() -> {
            fields.clusters.clear();
            fields.cluster.set("");
            look();
        });
        fields.cluster.subscribe(cluster -> {
            if (fields.clusters.size() > 1 && fields.clusters.contains(cluster)) {
                look();
            }
        });
    }

    private void readContexts() {
        KubernetesSettings settings = fields.toSettings();
        reading.run(
                () -> data.kubeconfig(settings).contexts(),
                names -> {
                    if (!fields.contexts.equals(names)) {
                        fields.contexts.setAll(names);
                    }
                    tell(
                            "The kubeconfig has "
                                    + (names.isEmpty() ? "no context" : Words.count(names.size(), "context")) + ".",
                            names.isEmpty());
                },
                failure -> tell(Words.reason(failure), true));
    }

    /** Asks the context's server. */
    void look() {
        KubernetesSettings settings = fields.toSettings();
        if (settings.context().isEmpty()) {
            return;
        }
        tell("Asking " + settings.context() + "…", false);
        asking.run(() -> find(settings), this::show, failure -> tell(Words.reason(failure), true));
    }

    private Found find(KubernetesSettings settings) throws ClusterException, InterruptedException {
        try (KubeApi api = new KubeApi(data.kubeconfig(settings), settings.context())) {
            List<String> clusters = OperatorCluster.all(api).stream()
                    .map(OperatorCluster::toString)
                    .toList();
            String chosen =
                    clusters.size() == 1 && settings.cluster().isEmpty() ? clusters.getFirst() : settings.cluster();
            String remark = clusters.isEmpty()
                    ? "No VitessCluster was found. If it lies in a namespace that you cannot list from here, type namespace/name."
                    : "Found " + Words.count(clusters.size(), "VitessCluster") + ".";
            if (!clusters.contains(chosen) || !settings.secretLogin()) {
                return new Found(clusters, chosen, List.of(), remark);
            }
            try {
                GatewayLogins logins = GatewayLogins.read(api, OperatorCluster.parse(chosen));
                return new Found(
                        clusters,
                        chosen,
                        List.copyOf(logins.passwords().keySet()),
                        remark
                                + (logins.secret().isEmpty()
                                        ? " Its vtgates take any user."
                                        : " The Secret %s has %s."
                                                .formatted(
                                                        logins.secret(),
                                                        Words.count(
                                                                logins.passwords()
                                                                        .size(),
                                                                "user"))));
            } catch (ConnectFailure e) {
                return new Found(
                        clusters, chosen, List.of(), remark + " " + Words.reason(e) + " Give a user and a password.");
            }
        }
    }

    private void show(Found found) {
        String user = draft.sql.user.getValueSafe();
        if (!fields.clusters.equals(found.clusters())) {
            fields.clusters.setAll(found.clusters());
        }
        if (!found.chosen().isEmpty() && fields.cluster.getValueSafe().isEmpty()) {
            fields.cluster.set(found.chosen());
        }
        fields.users.setAll(found.users());
        draft.sql.user.set(
                user.isEmpty() && !found.users().isEmpty() ? found.users().getFirst() : user);
        if (draft.name.getValueSafe().isEmpty()) {
            draft.name.set(found.chosen().replaceFirst(".*/", ""));
        }
        tell(found.remark(), false);
    }

    private void tell(String status, boolean failed) {
        fields.status.set(status);
        fields.failed.set(failed);
    }
}
