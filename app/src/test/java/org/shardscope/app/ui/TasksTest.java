package org.shardscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.junit.jupiter.api.Test;

class TasksTest {
    private final BlockingQueue<Runnable> foreground = new LinkedBlockingQueue<>();
    private final List<String> heard = new ArrayList<>();

    private void settle() {
        for (Runnable next = foreground.poll(); next != null; next = foreground.poll()) {
            next.run();
        }
    }

    @Test
    void aNewRunInterruptsAndStopsTheOldOneAndNothingMoreIsHeardOfIt() throws InterruptedException {
        CountDownLatch began = new CountDownLatch(1);
        CountDownLatch stopped = new CountDownLatch(1);
        BackgroundTask task;
        try (ExecutorService background = Executors.newSingleThreadExecutor()) {
            task = new Tasks(background, foreground::add).newTask();
            task.<String, String>run(
                    progress -> {
                        progress.onCancel(stopped::countDown);
                        progress.accept("old step");
                        began.countDown();
                        Thread.sleep(Duration.ofMinutes(1));
                        return "old";
                    },
                    heard::add,
                    heard::add,
                    _ -> heard.add("old failure"));
            began.await();
            task.<String, String>run(
                    progress -> {
                        progress.accept("step");
                        return "interrupted: " + Thread.interrupted();
                    },
                    heard::add,
                    heard::add,
                    _ -> heard.add("failure"));
            assertThat(stopped.await(30, TimeUnit.SECONDS)).isTrue();
        }
        assertThat(task.runningProperty().get()).isTrue();
        settle();

        assertThat(heard).containsExactly("step", "interrupted: false");
        assertThat(task.runningProperty().get()).isFalse();
    }

    @Test
    void aClosedLifetimeHearsNothingAndStartsNoWaitingWork() {
        Lifetime lifetime = new Lifetime();
        StringProperty text = new SimpleStringProperty("first");
        lifetime.watch(text, heard::add);
        lifetime.task(new Tasks(foreground::add, foreground::add))
                .run(() -> heard.add("work"), _ -> heard.add("done"), _ -> heard.add("failed"));

        lifetime.close();
        text.set("second");
        lifetime.own(() -> heard.add("closed at once"));
        settle();

        assertThat(heard).containsExactly("first", "closed at once");
    }

    @Test
    void anErrorAlsoEndsTheWait() {
        List<String> answers = new ArrayList<>();
        Callable<String> work = () -> {
            throw new StackOverflowError();
        };
        assertThatThrownBy(() -> Tasks.inline().run(work, answers::add, failure -> answers.add(Words.reason(failure))))
                .isInstanceOf(StackOverflowError.class);
        assertThat(answers).containsExactly("java.lang.StackOverflowError.");
    }
}
