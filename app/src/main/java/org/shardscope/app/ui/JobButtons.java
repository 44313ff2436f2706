package org.shardscope.app.ui;

import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import org.shardscope.client.support.JobControl;

/** Pauses, resumes and stops a job. */
public final class JobButtons extends HBox {
    private final ReadOnlyBooleanWrapper paused = new ReadOnlyBooleanWrapper();

    public JobButtons(JobControl job) {
        super(6);
        Button pause = Widgets.smallButton("pause-job", "", () -> {
            if (job.isPaused()) {
                job.resume();
            } else {
                job.pause();
            }
            paused.set(job.isPaused());
        });
        pause.textProperty().bind(paused.map(now -> now ? "Resume" : "Pause"));
        Button stop = Widgets.smallButton("stop-job", "Stop", () -> {
            job.cancel();
            paused.set(false);
            setDisable(true);
        });
        paused.set(job.isPaused());
        getChildren().addAll(pause, stop);
        setAlignment(Pos.CENTER_RIGHT);
        setMinWidth(USE_PREF_SIZE);
    }

    public ReadOnlyBooleanProperty pausedProperty() {
        return paused.getReadOnlyProperty();
    }
}
