"""Answers queries over an export in Spark: ask.py FOLDER ANSWERS.json < [{"sql": ..., "params": ...}]"""

import json
import re
import sys
from pathlib import Path

from pyspark.sql import SparkSession

folder, answers = map(Path, sys.argv[1:])
queries = json.load(sys.stdin)

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.shuffle.partitions", "1")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.sql.sources.partitionColumnTypeInference.enabled", "false")
    .getOrCreate()
)
for relation in folder.iterdir():
    spark.read.parquet(str(relation)).createOrReplaceTempView(relation.name)


def answer(sql, params):
    # Spark writes a parameter as :name.
    return spark.sql(re.sub(r"\$(\w+)", r":\1", sql), params).collect()


def time_as_text(time):
    return time.isoformat(timespec="microseconds")


answers.write_text(json.dumps([answer(**query) for query in queries], default=time_as_text))
