/** SQL sessions on a gateway or a plain server. */
@NullMarked
package org.shardscope.client.sql;

import org.jspecify.annotations.NullMarked;
