package org.shardscope.app.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class TasksTest {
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
