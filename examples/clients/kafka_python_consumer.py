"""A kafka-python consumer whose effect is a POST to the lab, and that commits each batch.

With --commit-first it commits a batch before it works on it.
"""

import os
import sys
import urllib.request

from kafka import KafkaConsumer  # type: ignore[import-untyped]

commit_first = "--commit-first" in sys.argv
consumer = KafkaConsumer(
    os.environ["OFFSETLAB_TOPIC"],
    bootstrap_servers=os.environ["OFFSETLAB_BOOTSTRAP"],
    group_id=os.environ["OFFSETLAB_GROUP"],
    enable_auto_commit=False,
    max_poll_records=10,
)
while True:
    for records in consumer.poll(100).values():
        if commit_first:
            consumer.commit()
        for record in records:
            place = f"?partition={record.partition}&offset={record.offset}"
            url = os.environ["OFFSETLAB_EFFECT"] + place
            urllib.request.urlopen(url, data=b"").close()
        if not commit_first:
            consumer.commit()
