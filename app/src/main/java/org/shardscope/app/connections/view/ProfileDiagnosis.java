package org.shardscope.app.connections.view;

import java.util.Map;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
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
    private final ReadOnlyBooleanWrapper testing = new ReadOnlyBooleanWrapper();
    private final Connector connector;
    private final Tasks tasks;
    private final BackgroundTask task;
    private int round;

    ProfileDiagnosis(Connector connector, Tasks tasks) {
        this.connector = connector;
        this.tasks = tasks;
        task = tasks.newTask();
    }

    ObservableList<ConnectStep> steps() {
        return steps;
    }

    ReadOnlyBooleanProperty testingProperty() {
        return testing.getReadOnlyProperty();
    }

    /** Also drops what a test under way will find. */
    void clear() {
        round++;
        task.cancel();
        testing.set(false);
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
        testing.set(true);
        int thisRound = round;
        task.run(
                () -> {
                    connector.test(
                            profile,
                            secrets,
                            step -> tasks.foreground().execute(() -> {
                                if (round == thisRound) {
                                    steps.add(step);
                                }
                            }));
                    return profile;
                },
                _ -> {
                    testing.set(false);
                    afterwards.run();
                },
                failure -> problem("Not tested", Words.reason(failure)));
    }
}
