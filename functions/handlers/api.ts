import { createCloudApi } from '../api.ts';
import { connectFromEnvironment } from '../aws/connect.ts';

export const handler = createCloudApi(connectFromEnvironment());
