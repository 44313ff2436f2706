package org.shardscope.app.connections.view;

import java.util.Map;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.ConnectStep;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.connections.secret.Secret;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** What has been found out about the profile in the form: the steps of a test, or why it was not saved. */
final class ProfileDiagnosis {
    private final ObservableList<ConnectStep> steps = FXCollections.observableArrayList();

    private final Connector connector;

    private final BackgroundTask task;

    ProfileDiagnosis(Connector connector, Tasks tasks) {
        this.connector = connector;

        task = tasks.newTask();
    }

    ObservableList<ConnectStep> steps() {
        return steps;
    }

    ReadOnlyBooleanProperty testingProperty() {
        return task.runningProperty();
    }

    /** Also stops a test under way. */
    void clear() {

        task.cancel();

        steps.clear();
    }

    void problem(String title, String detail) {
        clear();
        steps.add(new ConnectStep(title, ConnectStep.Result.FAILED, detail));
    }

    void note(String title, String detail) {
        steps.add(new ConnectStep(title, ConnectStep.Result.LEFT_OUT, detail));
    }

    void test(RemoteProfile profile, Map<Secret, String> secrets, Runnable afterwards) {
        clear();
        task.<ConnectStep, RemoteProfile>run(
                progress -> {
                    connector.test(profile, secrets, progress);
                    return profile;
                },
                steps::add,
                _ -> afterwards.run(),
                failure -> problem("Not tested", Words.reason(failure)));
    }
}
