package org.shardscope.app.connections.view;

import java.util.List;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.profile.KubernetesSettings;

/** The Kubernetes part of a profile while it is edited, and what there is to choose from. */
final class KubernetesFields {
    final StringProperty kubeconfig;
    final StringProperty context;
    final StringProperty cluster;
    final BooleanProperty secretLogin;
    final ObservableList<String> contexts = FXCollections.observableArrayList();
    final ObservableList<String> clusters = FXCollections.observableArrayList();
    final ObservableList<String> users = FXCollections.observableArrayList();

    /** What the last look found, or why it failed. */
    final StringProperty status = new SimpleStringProperty("");

    final BooleanProperty failed = new SimpleBooleanProperty();

    KubernetesFields(KubernetesSettings settings) {
        kubeconfig = new SimpleStringProperty(settings.kubeconfig());
        context = new SimpleStringProperty(settings.context());
        cluster = new SimpleStringProperty(settings.cluster());
        secretLogin = new SimpleBooleanProperty(settings.secretLogin());
    }

    List<Observable> all() {
        return List.of(kubeconfig, context, cluster, secretLogin);
    }

    KubernetesSettings toSettings() {
        return new KubernetesSettings(
                ServiceFields.text(kubeconfig),
                ServiceFields.text(context),
                ServiceFields.text(cluster),
                secretLogin.get());
    }
}
