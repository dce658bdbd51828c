//! CloudWatch alarms and dashboards.

mod alarms;
mod composite;
mod dashboards;
mod metric_math;

const ALARM: &str = "AWS::CloudWatch::Alarm";
const COMPOSITE: &str = "AWS::CloudWatch::CompositeAlarm";
const PUT_ALARM: &str = "https://docs.aws.amazon.com/AmazonCloudWatch/latest/APIReference/API_PutMetricAlarm.html";

#[cfg(test)]
mod tests;
