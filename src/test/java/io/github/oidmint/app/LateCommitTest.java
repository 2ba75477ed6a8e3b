package io.github.oidmint.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class LateCommitTest {
    private static final String SERVER_ERROR =
            "The server experienced an unexpected error when processing the request.";

    @Test
    void knowsBothAnswersThatABrokerGivesToIt() {
        assertThat(causedBy(new InvalidTxnStateException("aborted"))).isTrue();
        assertThat(causedBy(new KafkaException("Unhandled error in EndTxnResponse: " + SERVER_ERROR)))
                .isTrue();
    }

    @Test
    void leavesOtherFailuresFatal() {
        assertThat(causedBy(new TransactionalIdAuthorizationException("denied")))
                .isFalse();
        assertThat(causedBy(new UnknownServerException(SERVER_ERROR))).isFalse();
        assertThat(causedBy(new KafkaException())).isFalse();
    }

    private static boolean causedBy(Throwable cause) {
        return LateCommit.caused(new StreamsException("Error encountered trying to commit a transaction", cause));
    }
}
